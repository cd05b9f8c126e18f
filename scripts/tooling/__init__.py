"""What the commands and the tests share: environments, and loading the extension."""
