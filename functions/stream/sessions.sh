#!/bin/sh
# Numbers each user's sessions: a pause of more than 30 minutes starts a new one.
# Put this file in user_scripts, and run sessions.sql.
exec chudf stream --format Native --inline '#!/usr/bin/awk -f
BEGIN { FS = OFS = "\t" }
NR == 1 || $1 "" != user { user = $1 ""; session = 0 }
session == 0 || $2 - last > 1800 { session++ }
{ last = $2; print user, session }
'
