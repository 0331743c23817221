lockon_test(daemon lockon_daemon)
