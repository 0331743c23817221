lockon_test(lab lockon_lab)
