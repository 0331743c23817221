lockon_module(sim PUBLIC lockon_common)
