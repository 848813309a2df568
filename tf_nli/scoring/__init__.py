"""From vectors and a question to each row's answer."""
