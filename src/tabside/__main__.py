"""`python -m tabside`."""

from tabside.cli.main import main

main()
