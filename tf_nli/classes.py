"""The three classes, in the order that every array, file and model uses.

>>> CLASSES
('entailment', 'neutral', 'contradiction')
"""

CLASSES = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
SCORES = (1.0, 0.0, -1.0)
