using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Lockon;

// Owns a native client or camera. Its pointer is only to be had through a lease, which covers a
// call and the copying of what that returned. Until the lease ends, no other thread is let in, and
// neither Dispose nor the finalizer frees anything.
internal sealed class Handle : SafeHandle
{
    private readonly string owner;
    private readonly Action<IntPtr> destroy;
    private readonly object gate = new();
    private volatile bool disposed; // IsClosed stays false until the last lease ends

    internal Handle(string owner, IntPtr pointer, Action<IntPtr> destroy) : base(IntPtr.Zero, true)
    {
        this.owner = owner;
        this.destroy = destroy;
        SetHandle(pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    internal bool IsDisposed => disposed;

    // False once it is disposed.
    internal bool TryBorrow(out Lease lease)
    {
        lease = default;
        bool counted = false;
        Monitor.Enter(gate);
        try
        {
            if (disposed) return false;
            DangerousAddRef(ref counted);
            lease = new Lease(this);
            return true;
        }
        finally
        {
            if (!counted) Monitor.Exit(gate);
        }
    }

    internal Lease Borrow() =>
        TryBorrow(out Lease lease) ? lease : throw new ObjectDisposedException(owner);

    protected override void Dispose(bool disposing)
    {
        lock (gate)
        {
            disposed = true;
            base.Dispose(disposing);
        }
    }

    protected override bool ReleaseHandle()
    {
        destroy(handle);
        return true;
    }

    internal readonly ref struct Lease(Handle lender)
    {
        public static implicit operator IntPtr(Lease lease) => lease.Pointer;

        private IntPtr Pointer => lender.handle;

        public void Dispose()
        {
            lender.DangerousRelease();
            Monitor.Exit(lender.gate);
        }
    }
}
