import sys

from linviz.cli import main

sys.exit(main())
