# Everything for which Julia needs its own handlers, on every thread, around calls of `measured`.

descend(depth) = descend(depth + 1) + 1

function throws(kind, action)
    try
        # Seeing the action, the compiler may decide that it cannot throw.
        Base.invokelatest(action)
        false
    catch error
        error isa kind
    end
end

function fault(measured)
    counts = zeros(Int, Threads.nthreads())
    Threads.@threads :static for thread in eachindex(counts)
        for round in 1:2000
            measured()
            # The other threads stop for this by a fault at their next safepoint.
            round % 500 == 0 ? GC.gc(false) : GC.safepoint()
        end
        counts[thread] += throws(StackOverflowError, () -> descend(0))
        counts[thread] += throws(DivideError, () -> div(1, counts[thread] - 1))
        measured()
    end
    println(counts)
end
