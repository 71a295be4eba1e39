"""Run the command as `python -m perceptext`."""

import sys

from perceptext.cli.main import main

sys.exit(main())
