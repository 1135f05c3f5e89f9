"""Make work that is slow on purpose quick, in the test process and in the forked ones."""


def take_shortcuts():
    from models.accounts import staff

    staff._COST = (16, 8, 1)
