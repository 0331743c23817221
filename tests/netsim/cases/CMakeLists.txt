lockon_test(netsim netsim_rig)
