// What a daemon that was killed in the middle of a write leaves beside the ban file. The spool and
// the recorder clear away their own.
#ifndef DAEMON_LEFTOVERS_H
#define DAEMON_LEFTOVERS_H

// Such a write was never acknowledged, so nothing is taken up. Blocks on the disk.
void leftovers_remove_beside(const char *ban_path);

#endif
