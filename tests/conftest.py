import os

import pytest

# Fine-tuning would turn it on for later subprocesses, whose last bits would then differ.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# The test workers already fill the cores, and idle maths threads spin.
for variable in ("TF_NUM_INTRAOP_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    """No test touches the user's own indexes."""
    os.environ["TF_NLI_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    """The folder of a tiny Sentence-BERT checkpoint."""
    from tests.checkpoints import write_checkpoint

    return write_checkpoint(tmp_path_factory.mktemp("tiny") / "encoder")


@pytest.fixture(scope="session")
def tiny_model(tiny_checkpoint, tmp_path_factory):
    """The folder of a saved model: the tiny encoder under an untrained dense head."""
    import tf_nli

    folder = tmp_path_factory.mktemp("tiny") / "model"
    tf_nli.save(tf_nli.build_model(tiny_checkpoint, head_options={"units": [8]}), folder)
    return folder
