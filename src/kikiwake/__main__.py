from kikiwake._cli.app import main

main()
