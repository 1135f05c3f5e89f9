from training.homepages.train import main

main()
