import sys

from ghost_es.cli import main

sys.exit(main())
