"""The one way to run slow work, such as training and exports. It runs in other processes, called *workers*.

`queue` has the `Job` and the queue that starts it. `worker` is the server's handle on one worker, and
`in_worker` is what runs there. `waiting` keeps the jobs that one visitor's figures and requests wait for.
"""
