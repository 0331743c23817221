lockon_test(schema lockon_wire)
