from training.references.train import main

main()
