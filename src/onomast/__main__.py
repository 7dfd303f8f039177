import sys

from onomast.cli import main

sys.exit(main())
