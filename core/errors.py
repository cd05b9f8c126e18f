"""The one error that is shown to users."""


class FootfallError(Exception):
    """Its text completes a sentence that starts with the character's name, and gives the cure."""

    def about(self, name: str) -> str:
        return f'"{name}" {self}'
