from training.profiles.train import main

main()
