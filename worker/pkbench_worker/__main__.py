from pkbench_worker.app import main

main()
