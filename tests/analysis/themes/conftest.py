import pytest

from tests.theme_fixtures import small_bank


@pytest.fixture
def tiny_bank(monkeypatch):
    small_bank(monkeypatch)
