"""Training a student to imitate a teacher's class probabilities, its vectors, or both."""
