// What the runtime makes of the binding's declarations, for test_dotnet.py to hold against C's.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Lockon;
using static Program;

internal static class Interop
{
    private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private static readonly Type[] Types = typeof(LockonClient).Assembly.GetTypes()
        .Where(type => type.Namespace == "Lockon").ToArray();

    private static string Name(Type type) => type.IsPointer ? Name(type.GetElementType()!) + "*" : type.Name;

    private static string Signature(MethodInfo method) =>
        string.Join(" ", method.GetParameters().Select(p => p.ParameterType).Prepend(method.ReturnType).Select(Name));

    private static bool IsBlittable(Type type) =>
        type.IsPointer || type.IsEnum || (type.IsPrimitive ? type != typeof(bool) && type != typeof(char)
            : type.IsValueType && !type.IsGenericType &&
              type.GetFields(Any | BindingFlags.Instance).All(field => IsBlittable(field.FieldType)));

    public static void Describe()
    {
        foreach (Type type in Types.Where(type => type.IsEnum))
            foreach (object value in Enum.GetValues(type))
                Console.WriteLine($"enum {type.Name} {value} {Convert.ToInt64(value)}");
        foreach (Type type in Types.Where(type => type.IsValueType && !type.IsEnum && IsBlittable(type)))
        {
            Console.WriteLine($"struct {type.Name} {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields(Any | BindingFlags.Instance))
                Console.WriteLine($"field {type.Name} {field.Name} {Marshal.OffsetOf(type, field.Name)} {Name(field.FieldType)}");
        }
        Type native = Types.Single(type => type.Name == "Native");
        foreach (MethodInfo method in native.GetMethods(Any | BindingFlags.Static))
        {
            if (!method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)) continue;
            Marshal.Prelink(method);
            Console.WriteLine($"function {method.Name} {Signature(method)}");
        }
        foreach (Type type in native.GetNestedTypes(Any).Where(type => type.IsSubclassOf(typeof(Delegate))))
            Console.WriteLine($"function {type.Name} {Signature(type.GetMethod("Invoke")!)}");
    }

    // IL2CPP makes no code at run time, and calls back only into static methods that are marked.
    public static void SuitsAheadOfTimeCompilers()
    {
        Check(typeof(LockonClient).Assembly.GetReferencedAssemblies().Single().Name == "netstandard");
        var callback = (Delegate)typeof(LockonCamera).GetField("CastDelegate", Any | BindingFlags.Static)!.GetValue(null)!;
        Check(callback.Method.IsStatic);
        Check(callback.Method.CustomAttributes.Any(a => a.AttributeType.Name == "MonoPInvokeCallbackAttribute"));
    }
}
