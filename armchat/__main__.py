"""`python -m armchat`."""

from armchat.app.cli import main

if __name__ == "__main__":
    main()
