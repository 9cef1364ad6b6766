#error "nothing calls this file"
