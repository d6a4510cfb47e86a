"""`python -m oxidec`."""

from oxidec.cli import main

if __name__ == "__main__":
    main()
