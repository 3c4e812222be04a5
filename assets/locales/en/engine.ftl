## History

store-newer = { $path } was written by a newer Hookloupe, and is left untouched. Update Hookloupe, or use another data folder.
store-damaged = The history { $path } is damaged ({ $cause }), and is left untouched. Move it aside to start a new one; the .recover command of sqlite3 can often save what it holds.
store-foreign = it is another program's database
store-disk-full = The disk that holds { $path } is full. Free some space, or delete old captures.
store-at-limit = The history has reached its size limit of { $limit }. Prune old captures, or raise the limit in the settings.
store-unusable = The history { $path } cannot be used: { $cause }. Check that it exists and that you may write to it.
store-stopped = its writer has stopped
store-no-capture = There is no capture #{ $id }.
store-no-attempt = There is no attempt { $id }.

## Settings and secrets

config-no-home = There is no home folder to keep data in. Name a folder with --data-dir.
config-no-folder = The folder { $path } cannot be created
config-unwritable = { $path } cannot be written
settings-line = line { $line }: { $cause }
settings-newer = a newer Hookloupe wrote it
settings-body-limit = The body limit must lie between 1 B and { $limit }.
settings-bad-name = “{ $name }” cannot be a name. Use a few words, such as Staging.
secrets-line = line { $line } has a mistake
secrets-in-keychain = Secrets are kept in the system's keychain.
secrets-in-file = Secrets are kept unencrypted in { $path }.
endpoint-name-taken = There is already an endpoint named { $name }.
endpoint-path-taken = Another endpoint already has the path { $path }.
endpoint-bad-path = “{ $path }” cannot be an endpoint's path. Write it as /webhooks/shop, without a query.
endpoint-default-path = The default endpoint takes every path that no other does, so it cannot have the path { $path }.
endpoint-default-stays = The default endpoint cannot be removed or renamed.
endpoint-bad-status = { $status } cannot be a reply's status. Use 200 to 599.
endpoint-unknown = There is no endpoint named { $name }. There are: { $known }.
target-name-taken = There is already a target named { $name }.
target-unknown = “{ $name }” is neither a saved target nor a URL. Start a URL with http:// or https://.
target-not-saved = There is no saved target named { $name }.
target-none = Choose a URL or a saved target to send to.
target-in-use = The endpoint { $endpoint } forwards to { $name }. Change that first.
provider-unknown = There is no provider “{ $id }”.
provider-unknown-near = There is no provider “{ $id }”. Did you mean { $meant }?

## Receiving

listen-busy = Port { $port } is in use, perhaps by another Hookloupe. Stop that program, or use port { $free }.
listen-failed = Hookloupe cannot listen on { $address }: { $cause }. Choose an address of this computer and a port from 1024.
next-retry = { $provider } retries in about { $gap }.
next-gives-up = { $provider } gives up after this attempt.

## Sending

send-no-secret = There is no secret to sign with. Give one, or save one with the endpoint or the target.
send-public-key = The endpoint's key can verify and not sign. Give a private key, or generate a test key pair.
send-no-provider = No provider is known for this request, so it cannot be signed or given a new id. Choose a provider.
send-not-http = This capture is not a whole HTTP request, so it cannot be sent.
send-bad-time = That time is out of range.
send-capture = Capture #{ $id }
forward-no-secret = Re-signing needs a secret for the app. Forward to a saved target that has one.
batch-empty = There is nothing to send.
batch-bad-number = Each capture must be sent at least once, with 1 to { $limit } requests out at a time.
batch-bad-speed = A rate or a speed must be at least 0.001.
retry-no-schedule = No retry schedule is known for this request's provider.
store-share-full = Requests that fail under their endpoint's secret have filled their share of the history, { $limit }, and more of them get 503. Valid ones are still stored. Check the secret, or prune.
