int stale = a_name_that_was_removed;
