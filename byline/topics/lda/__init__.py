"""Topic models by Latent Dirichlet Allocation (LDA): training, use, and research descriptions."""
