"""What the encoder reads for a passage from a column of praise or of complaints.

Under "What did you dislike?" a guest writes "colazione" and means that it was bad. Such a
fragment is encoded with a verdict that says so, unless it passes a verdict of its own. The
evidence stays the guest's own words.
"""

from tf_nli.passages.non_answers import has_denial
from tf_nli.tables.columns import Role

# A verdict after the fragment is read far better than "Non mi è piaciuto:" before it.
FRAMES: dict[Role, str] = {"praise": ": ottimo", "complaint": ": molto deludente"}
# Longer passages carry their own verdict, which a frame would only override.
MAX_FRAMED_WORDS = 10
# A shorter one has its own if the model finds that it entails one of these.
VERDICTS = ("Il giudizio è positivo", "Il giudizio è negativo")
_ENDINGS = " .!…,;:"


def may_need_frame(passage: str, role: Role) -> bool:
    """A denial names a lack or declines the question, and either way speaks for itself."""
    return role != "text" and len(passage.split()) <= MAX_FRAMED_WORDS and not has_denial(passage)


def framed(passage: str, role: Role) -> str:
    return passage.rstrip(_ENDINGS) + FRAMES[role]


def unframed(passage: str) -> tuple[str, Role]:
    """The passage without its frame or final stop, and the role that a frame showed."""
    for role, frame in FRAMES.items():
        if passage.lower().endswith(frame):
            return passage[: -len(frame)].rstrip(_ENDINGS), role
    return passage.rstrip(_ENDINGS), "text"
