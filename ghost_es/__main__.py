import sys

from ghost_es.cli import main

if __name__ == "__main__":
    sys.exit(main())
