from termbag.cli.main import main

main()
