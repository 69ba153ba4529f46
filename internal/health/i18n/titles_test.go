package i18n

import _ "mcptray/internal/clients" // registers the clients' titles
