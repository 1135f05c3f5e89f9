from training.namesakes.train import main

main()
