from training.experts.tune import main

main()
