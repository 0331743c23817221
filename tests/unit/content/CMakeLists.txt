lockon_test(content lockon_content)
