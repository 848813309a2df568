"""The web app, for people who do not code. It needs the `app` extra."""
