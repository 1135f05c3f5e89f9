from training.author_lists.train import main

main()
