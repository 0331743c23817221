#include "os/file.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char directory[] = "/tmp/lockon-file-XXXXXX";

static void enter_new_directory(void) {
    cr_assert(mkdtemp(directory) && chdir(directory) == 0);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_directory(void) {
    nftw(directory, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(file, .init = enter_new_directory, .fini = remove_directory);

Test(file, reads_up_to_its_limit_and_names_it_beyond) {
    lockon_error error;
    cr_assert(file_replace("five", "12345", 5, 0600, &error));
    size_t size;
    char *bytes = file_read("five", 5, &size, &error);
    cr_assert_str_eq(bytes, "12345");
    cr_assert_eq(size, 5);
    free(bytes);
    cr_assert_null(file_read("five", 4, &size, &error));
    cr_assert_str_eq(error.message, "five: larger than the limit of 4 bytes");
}

Test(file, replacing_through_a_link_keeps_the_link) {
    cr_assert(file_replace("real", "old", 3, 0600, NULL) && symlink("real", "link") == 0);
    cr_assert(file_replace("link", "new", 3, 0600, NULL));
    char *bytes = file_read("real", 9, NULL, NULL);
    cr_assert_str_eq(bytes, "new");
    free(bytes);
}

Test(file, overwriting_a_reserved_file_leaves_only_the_new_contents) {
    cr_assert(file_reserve("room", 8192, 0600, NULL) && file_overwrite("room", "new", 3, 0, NULL));
    size_t size;
    char *bytes = file_read("room", 8192, &size, NULL);
    cr_assert_str_eq(bytes, "new");
    cr_assert_eq(size, 3);
    free(bytes);
}

static void count_leftover(void *counts, const file_leftover *leftover) {
    cr_assert_str_eq(leftover->name, "a.json");
    cr_assert_eq(access(leftover->path, F_OK), 0);
    ((int *)counts)[leftover->certain]++;
}

Test(file, leftovers_are_known_by_their_endings) {
    const char *names[] = {"a.json", "a.json.tmp-x7Yq2B", "a.json.x7Yq2B", "a.json.old", "x7Yq2B"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cr_assert(file_replace(names[i], "", 0, 0600, NULL));
    }
    int counts[2] = {0};
    file_visit_leftovers(".", count_leftover, counts);
    cr_assert(counts[false] == 1 && counts[true] == 1);
}

Test(file, a_directory_is_made_with_its_parents_but_not_over_a_file) {
    lockon_error error;
    cr_assert(directory_create("a/b/c", &error) && directory_create("a/b/c", &error));
    cr_assert(file_replace("a/b/c/d", "", 0, 0600, &error));
    cr_assert_not(directory_create("a/b/c/d", &error));
    cr_assert_not_null(strstr(error.message, "a/b/c/d"));
}
