lockon_test(arena lockon_arena lockon_content lockon_sdk)
