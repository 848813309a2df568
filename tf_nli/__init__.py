"""Ask a corpus of reviews a question: which entail it, contradict it, or are silent."""
