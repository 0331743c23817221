lockon_module(connection PUBLIC lockon_wire)
