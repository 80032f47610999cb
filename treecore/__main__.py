from treecore.cli import main

main()
