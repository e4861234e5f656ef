import sys

if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:  # From `base.worker`. A job starts sooner without the commands.
        from workbench.base.worker import serve

        serve(int(sys.argv[2]))
    else:
        from workbench.cli.main import main

        main()
