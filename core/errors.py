"""The one error that is shown to users."""


class FootfallError(Exception):
    """A fault that the user can mend.

    Its text completes a sentence that starts with the character's name, and gives the cure.
    """

    def about(self, name: str) -> str:
        """The whole message, with the name of the character or file in front."""
        return f'"{name}" {self}'
