package output

import _ "mcptray/internal/clients" // registers the clients' titles
