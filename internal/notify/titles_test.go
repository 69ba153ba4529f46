package notify

import _ "mcptray/internal/clients" // registers the clients' titles
