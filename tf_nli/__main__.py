import sys

from tf_nli.cli import main

sys.exit(main())
